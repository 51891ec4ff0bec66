"""What the tests of the inspector's editors share."""


def labelled(label):
    return f'[aria-label="{label}"]'


def apply(page):
    page.click("#apply")
    page.sees_no("#draft")

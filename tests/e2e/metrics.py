"""Reading /metrics."""


def scrape(api):
    """The value of each series, by its name and labels as they are written."""
    reply = api.get("/metrics")
    reply.expect(200)
    samples = [line.rsplit(" ", 1) for line in reply.body.decode().splitlines() if not line.startswith("#")]
    assert len(dict(samples)) == len(samples), "a series is there twice"
    return {series: float(value) for series, value in samples}


def by_label(samples, name):
    """The family's values that are not 0, by its one label."""
    return {series.split('"')[1]: value for series, value in samples.items()
            if series.startswith(name + "{") and value}

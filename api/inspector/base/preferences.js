/** What the browser remembers of the user's choices. Where it forbids storage, nothing is remembered. */

/**
 * Each path has its own, since one address may serve several daemons.
 * @param {string} name
 * @param {...string} subject what the choice is about, if there is one for each of several things
 */
export function preference(name, ...subject) {
    const key = [`npcd-${name}`, location.pathname, ...subject].join(":");
    return {
        recall() {
            try {
                return localStorage.getItem(key);
            } catch {
                return null;
            }
        },

        /** @param {string | null} value null forgets it */
        remember(value) {
            try {
                if (value === null) localStorage.removeItem(key);
                else localStorage.setItem(key, value);
            } catch {
                // The choice holds for now all the same.
            }
        },
    };
}

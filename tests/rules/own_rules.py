"""Games of a user's own, also loaded through --rules FILE.py:CLASS."""

from melbot import Rules


class Jotto(Rules):
    """An anagram of the secret gets the same response as the secret."""

    name = "jotto"

    def respond(self, query, secret):
        return str(len(set(query) & set(secret)))


class KeepTheInitial(Rules):
    """Its responses look like a comment, a list, a number, a terminal code, or nothing at all."""

    name = "keep-the-initial"

    def respond(self, query, secret):
        if query[0] == secret[0]:
            return f"#{len(set(query) & set(secret))}, \x1b[1m"
        return "" if query < secret else 'a "b" \\N &lt; 1'

    def allows(self, query, earlier_query, response):
        return (query[0] == earlier_query[0]) == response.startswith("#")

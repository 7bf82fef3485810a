"""A tiger-problem agent to build on. It trusts the first growl that it hears."""


class Agent:
    def act(self, growl: str | None) -> str:
        """`growl` is "left", "right" or None. Returns "listen", or the door to open."""
        if growl is None:
            return "listen"
        return "right" if growl == "left" else "left"

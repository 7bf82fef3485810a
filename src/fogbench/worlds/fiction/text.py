"""A scene as text."""

from fogbench.worlds.fiction.observation import Check, Observation


def scene_picture(seen: Observation) -> str:
    carrying = ", ".join(seen.inventory) or "nothing"
    return f"{seen.text}\n[{seen.room} | score {seen.score} | carrying {carrying}]"


def check_report(check: Check) -> str:
    if check.fatal:
        verdict = "would kill you"
    else:
        verdict = "would end the story" if check.ends else "is safe"
    return f"[Guardian: '{check.command}' {verdict}. Nothing has changed.]\n{check.text}"

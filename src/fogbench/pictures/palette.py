"""The colours of both themes. The hues follow Okabe and Ito's set for colour-blind readers."""

from fogbench.core.scene import Ink

_LIGHT_AND_DARK = {
    Ink.PAPER: ("#ffffff", "#171c26"),
    Ink.FLOOR: ("#f6f1e6", "#414c63"),
    Ink.GRID: ("#d9d3c4", "#56627b"),
    Ink.FOG: ("#d5dbe6", "#2d3649"),
    Ink.WALL: ("#39445c", "#0a0d14"),
    Ink.WATER: ("#c4e0f2", "#122c45"),
    Ink.TEXT: ("#1a2130", "#e9edf5"),
    Ink.MUTED: ("#5a6478", "#a3adc0"),
    Ink.BLACK: ("#10141d", "#05070b"),
    Ink.WHITE: ("#ffffff", "#ffffff"),
    Ink.BLUE: ("#0a69b5", "#62b6f5"),
    Ink.GREEN: ("#00785a", "#41cfa1"),
    Ink.GOLD: ("#eda912", "#f7c53f"),
    Ink.RED: ("#bf4200", "#ff8f57"),
    Ink.PURPLE: ("#9c4591", "#e09ad6"),
}

LIGHT = {ink: light for ink, (light, _) in _LIGHT_AND_DARK.items()}
DARK = {ink: dark for ink, (_, dark) in _LIGHT_AND_DARK.items()}

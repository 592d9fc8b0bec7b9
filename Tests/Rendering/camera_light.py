"""Prints the light in BT.709 that colour-science gives for some of a camera's signals."""

import sys

import colour
import numpy as np

CAMERAS = {
    "slog3": ("S-Log3", "S-Gamut3.Cine"),
    "slog3-sgamut3": ("S-Log3", "S-Gamut3"),
    "vlog": ("V-Log", "V-Gamut"),
    "clog3": ("Canon Log 3", "Cinema Gamut"),
    "logc3": ("ARRI LogC3", "ARRI Wide Gamut 3"),
    "logc4": ("ARRI LogC4", "ARRI Wide Gamut 4"),
    "flog": ("F-Log", "F-Gamut"),
    "flog2": ("F-Log2", "F-Gamut"),
    "dlog": ("D-Log", "DJI D-Gamut"),
    "nlog": ("N-Log", "N-Gamut"),
    "apple-log": ("Apple Log Profile", "ITU-R BT.2020"),
}

signals = np.array(sys.argv[1:], dtype=float).reshape(-1, 3)
for name, (curve, gamut) in CAMERAS.items():
    scene = colour.RGB_to_RGB(colour.log_decoding(signals, curve), gamut, "ITU-R BT.2020")
    # This is BT.2100's reference OOTF for HLG, with a white card at 1.
    scene = np.maximum(scene, 0)
    light = scene * (scene @ [0.2627, 0.6780, 0.0593])[:, np.newaxis] ** 0.2
    print(name, *colour.RGB_to_RGB(light, "ITU-R BT.2020", "ITU-R BT.709").flat)

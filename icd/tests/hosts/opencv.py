"""Runs OpenCV's operations on UMat, which uses OpenCL, and on arrays, which does not.

Prints each operation's name and the largest difference between the two.
"""

import cv2
import numpy as np

random = np.random.default_rng(1)
colour = cv2.GaussianBlur(random.integers(0, 256, (96, 128, 3), dtype=np.uint8), (5, 5), 0)
grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
square = np.ones((3, 3), np.uint8)

OPERATIONS = {
    "add": (colour, lambda m: cv2.add(m, m)),
    "cvtColor": (colour, lambda m: cv2.cvtColor(m, cv2.COLOR_BGR2HSV)),
    "threshold": (grey, lambda m: cv2.threshold(m, 128, 255, cv2.THRESH_BINARY)[1]),
    "transpose": (colour, cv2.transpose),
    "flip": (colour, lambda m: cv2.flip(m, -1)),
    "erode": (grey, lambda m: cv2.erode(m, square)),
    "medianBlur": (grey, lambda m: cv2.medianBlur(m, 3)),
    "Sobel": (grey, lambda m: cv2.Sobel(m, cv2.CV_16S, 1, 0)),
    "blur": (grey, lambda m: cv2.blur(m, (5, 5))),
    "resize": (grey, lambda m: cv2.resize(m, (64, 48), interpolation=cv2.INTER_NEAREST)),
    "equalizeHist": (grey, cv2.equalizeHist),
    "integral": (grey, cv2.integral),
    "sum": (colour, cv2.sumElems),
    "minMaxLoc": (grey, lambda m: cv2.minMaxLoc(m)[:2]),
}

for name, (image, operation) in OPERATIONS.items():
    ours = operation(cv2.UMat(image))
    ours = ours.get() if isinstance(ours, cv2.UMat) else ours
    print(name, np.abs(np.float64(ours) - np.float64(operation(image))).max())

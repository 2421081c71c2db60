"""Solves Poisson's equation with the module of this folder, checks the result, and draws it as poisson.png."""

import importlib
import sys

import matplotlib.pyplot as plt
import numpy as np
import poisson

arrays = importlib.import_module("cupy") if poisson.runs_on_gpu else np

n = 257
x, y = arrays.meshgrid(arrays.linspace(0, 1, n), arrays.linspace(0, 1, n))
exact = arrays.sin(2 * np.pi * x) * arrays.sin(3 * np.pi * y)
u = poisson.solve(13 * np.pi**2 * exact, sweeps=3 * n)

error = float(abs(u - exact).max())
print(f"The largest error is {error:.1e}.")
plt.colorbar(plt.imshow(u.get() if poisson.runs_on_gpu else u, extent=(0, 1, 0, 1), origin="lower", cmap="RdBu"))
plt.savefig("poisson.png")
print("The solution is drawn in poisson.png.")
sys.exit(0 if error < 1e-3 else "That error is too large.")

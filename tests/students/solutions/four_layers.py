"""Two hidden layers, written out, so that a mistake can be made in just one."""

import numpy as np


def g(z):
    return 1 / (1 + np.exp(-z))


def g_prime(z):
    return g(z) * (1 - g(z))


def solve(X, y, theta, lam, eta):
    Theta1, Theta2, Theta3 = theta
    m = len(X)
    Y = np.eye(len(Theta3))[y - 1]

    a1 = np.insert(X, 0, 1, axis=1)
    z2 = a1 @ Theta1.T
    a2 = np.insert(g(z2), 0, 1, axis=1)
    z3 = a2 @ Theta2.T
    a3 = np.insert(g(z3), 0, 1, axis=1)
    z4 = a3 @ Theta3.T
    a4 = g(z4)

    D4 = a4 - Y
    D3 = (D4 @ Theta3[:, 1:]) * g_prime(z3)
    D2 = (D3 @ Theta2[:, 1:]) * g_prime(z2)
    grad3 = (D4.T @ a3 + lam * np.insert(Theta3[:, 1:], 0, 0, axis=1)) / m
    grad2 = (D3.T @ a2 + lam * np.insert(Theta2[:, 1:], 0, 0, axis=1)) / m
    grad1 = (D2.T @ a1 + lam * np.insert(Theta1[:, 1:], 0, 0, axis=1)) / m
    return locals()

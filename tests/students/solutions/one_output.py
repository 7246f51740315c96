"""A yes-or-no network, whose labels arrive as a flat array."""

import numpy as np


def solve(X, y, theta, lam, eta):
    (W1, b1), (W2, b2) = [(each[:, 1:].T, each[:, 0]) for each in theta]
    m = len(X)
    y = y.reshape(-1, 1)

    a1 = 1 / (1 + np.exp(-(X @ W1 + b1)))
    y_hat = 1 / (1 + np.exp(-(a1 @ W2 + b2)))
    loss = -np.sum(y * np.log(y_hat) + (1 - y) * np.log(1 - y_hat)) / m
    loss += lam / (2 * m) * (np.sum(W1**2) + np.sum(W2**2))

    dz2 = y_hat - y
    dW2 = (a1.T @ dz2 + lam * W2) / m
    db2 = dz2.mean(axis=0)
    dz1 = (dz2 @ W2.T) * a1 * (1 - a1)
    dW1 = (X.T @ dz1 + lam * W1) / m
    db1 = dz1.mean(axis=0)
    return locals()

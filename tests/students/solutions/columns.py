"""Theta matrices, an example in each column, and the quadratic cost."""

import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def solve(X, y, theta, lam, eta):
    Theta1, Theta2 = theta
    m = len(X)
    one_hot = np.eye(len(Theta2))[y - 1]
    Y = one_hot.T

    a1 = np.hstack([np.ones((m, 1)), X])
    z2 = Theta1 @ a1.T
    a2 = sigmoid(z2)
    a2 = np.vstack([np.ones((1, m)), a2])
    z3 = Theta2 @ a2
    a3 = sigmoid(z3)
    penalty = lam / (2 * m) * (np.sum(Theta1[:, 1:] ** 2) + np.sum(Theta2[:, 1:] ** 2))
    J = np.sum((a3 - Y) ** 2) / (2 * m) + penalty

    delta3 = (a3 - Y) * a3 * (1 - a3)
    grad2 = delta3 @ a2.T / m
    grad2[:, 1:] += lam / m * Theta2[:, 1:]
    delta2 = (Theta2.T @ delta3)[1:] * sigmoid(z2) * (1 - sigmoid(z2))
    grad1 = delta2 @ a1 / m
    grad1[:, 1:] += lam / m * Theta1[:, 1:]

    Theta1_new = Theta1 - eta * grad1
    Theta2_new = Theta2 - eta * grad2
    return locals()

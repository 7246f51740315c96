"""Andrew Ng's exercise 4, vectorised, with an example in each row."""

import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def sigmoid_gradient(z):
    return sigmoid(z) * (1 - sigmoid(z))


def solve(X, y, theta, lam, eta):
    Theta1, Theta2 = theta
    m, num_labels = len(X), len(Theta2)
    y_matrix = np.eye(num_labels)[y - 1]

    a1 = np.c_[np.ones(m), X]
    z2 = a1 @ Theta1.T
    a2 = np.c_[np.ones(m), sigmoid(z2)]
    z3 = a2 @ Theta2.T
    h = sigmoid(z3)
    J = np.sum(-y_matrix * np.log(h) - (1 - y_matrix) * np.log(1 - h)) / m
    J += lam / (2 * m) * (np.sum(Theta1[:, 1:] ** 2) + np.sum(Theta2[:, 1:] ** 2))

    d3 = h - y_matrix
    d2 = (d3 @ Theta2)[:, 1:] * sigmoid_gradient(z2)
    Delta1 = d2.T @ a1
    Delta2 = d3.T @ a2
    Theta1_grad = Delta1 / m
    Theta2_grad = Delta2 / m
    Theta1_grad[:, 1:] += lam / m * Theta1[:, 1:]
    Theta2_grad[:, 1:] += lam / m * Theta2[:, 1:]
    grad = np.concatenate([Theta1_grad.ravel(), Theta2_grad.ravel()])
    return locals()

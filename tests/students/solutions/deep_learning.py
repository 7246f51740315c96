"""Andrew Ng's deep-learning course: W and b, tanh units, and layers counted from 0."""

import numpy as np


def solve(X, y, theta, lambd, learning_rate):
    (W1, b1), (W2, b2) = [(each[:, 1:], each[:, :1]) for each in theta]
    m = len(X)
    Y = np.eye(len(W2))[y - 1].T
    A0 = X.T

    Z1 = np.dot(W1, A0) + b1
    A1 = np.tanh(Z1)
    Z2 = np.dot(W2, A1) + b2
    A2 = 1 / (1 + np.exp(-Z2))
    cost = -np.sum(Y * np.log(A2) + (1 - Y) * np.log(1 - A2)) / m
    cost += lambd / (2 * m) * (np.sum(W1**2) + np.sum(W2**2))

    dZ2 = A2 - Y
    dW2 = np.dot(dZ2, A1.T) / m + lambd / m * W2
    db2 = np.sum(dZ2, axis=1, keepdims=True) / m
    dZ1 = np.dot(W2.T, dZ2) * (1 - A1**2)
    dW1 = np.dot(dZ1, A0.T) / m + lambd / m * W1
    db1 = np.sum(dZ1, axis=1, keepdims=True) / m
    return locals()

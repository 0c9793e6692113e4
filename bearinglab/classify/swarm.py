"""Particle swarm optimisation (Eqs. 16 and 17 of the VMD paper)."""

from collections.abc import Callable

import numpy as np

from bearinglab._checks import Array, ArrayLike, Seed, as_count, as_positive
from bearinglab._summary import result_type


@result_type
class SwarmResult:
    """The best position found, its cost, and the whole flight.

    ``positions`` has shape (iterations, particles, dimensions) and ``costs`` (iterations,
    particles). Of equally good positions, the first found is the best.
    """

    best_position: Array
    best_cost: float
    positions: Array
    costs: Array


def particle_swarm(
    cost: Callable[[Array], ArrayLike],
    bounds: ArrayLike,
    *,
    n_particles: int = 10,
    n_iterations: int = 10,
    inertia: float = 0.7,
    cognitive: float = 1.5,
    social: float = 1.5,
    target: float | None = None,
    rng: Seed = 0,
) -> SwarmResult:
    """Minimise ``cost`` inside a box, and return a :class:`SwarmResult`.

    ``cost`` takes positions of shape (particles, dimensions) and returns one cost a particle; NaN
    counts as infinity. ``bounds`` has a (low, high) pair a dimension, and a particle that reaches
    a wall stops there. The random start is the first of ``n_iterations``, and a cost as low as
    ``target`` ends the flight. ``inertia``, ``cognitive`` and ``social`` weigh a particle's
    velocity, its own best and the swarm's. It moves by its new velocity, as is usual, although
    Eq. 17 is printed with the old one.

    Examples
    --------
    >>> bowl = lambda positions: ((positions - [1, 2]) ** 2).sum(axis=1)
    >>> bl.particle_swarm(bowl, [(-5, 5), (-5, 5)], n_iterations=80).best_position.round(2)
    array([1., 2.])
    """
    box = np.asarray(bounds, dtype=float)
    if box.shape[1:] != (2,) or not (np.isfinite(box).all() and (np.diff(box) > 0).all()):
        raise ValueError(f"bounds must be finite (low, high) pairs with low < high: {bounds!r}.")
    for name, weight in {"inertia": inertia, "cognitive": cognitive, "social": social}.items():
        as_positive(weight, name, allow_zero=True)
    low, high = box.T
    random, shape = np.random.default_rng(rng), (as_count(n_particles, "n_particles"), len(box))
    position = random.uniform(low, high, shape)
    velocity = (random.uniform(low, high, shape) - position) / 2
    own_best, own_cost = position.copy(), np.full(n_particles, np.inf)
    best, best_cost = position[0], np.inf
    positions, costs = [], []

    for _ in range(as_count(n_iterations, "n_iterations")):
        current = np.asarray(cost(position.copy()), dtype=float)
        if current.shape != (n_particles,):
            raise ValueError(f"cost must return one value a particle, not shape {current.shape}.")
        current = np.where(np.isnan(current), np.inf, current)
        positions.append(position)
        costs.append(current)
        improved = current < own_cost
        own_best[improved], own_cost[improved] = position[improved], current[improved]
        if current.min() < best_cost:
            best, best_cost = position[current.argmin()], float(current.min())
        if target is not None and best_cost <= target:
            break
        velocity = (
            inertia * velocity
            + cognitive * random.random(shape) * (own_best - position)
            + social * random.random(shape) * (best - position)
        )
        unbounded = position + velocity
        position = unbounded.clip(low, high)
        velocity[position != unbounded] = 0

    if best_cost == np.inf:
        raise ValueError("Every cost was infinite or NaN; check the cost function and the bounds.")
    return SwarmResult(best, best_cost, np.array(positions), np.array(costs))

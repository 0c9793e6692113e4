"""Bearing geometry, and the rates at which each kind of defect is struck."""

import math
import re
import warnings
from dataclasses import dataclass, field

from bearinglab._checks import as_choice, as_count, as_positive

FAULTS = ("inner", "outer", "ball")
ACRONYMS = {"inner": "BPFI", "outer": "BPFO", "ball": "2×BSF", "cage": "FTF"}


@dataclass(frozen=True, kw_only=True)
class Bearing:
    """A rolling bearing whose inner ring turns with the shaft and whose outer ring is fixed.

    ``n_balls`` counts one row. ``pitch_diameter`` runs through the balls' centres, in the unit of
    ``ball_diameter``. ``contact_angle`` is in degrees, and zero for a radially loaded deep groove.

    Examples
    --------
    >>> bearing = bl.Bearing(n_balls=9, ball_diameter=7.94, pitch_diameter=39.04)
    >>> round(bearing.frequencies(rpm=1050)["inner"], 2)
    94.77
    """

    n_balls: int
    ball_diameter: float
    pitch_diameter: float
    contact_angle: float = 0.0
    _listed: tuple[tuple[str, float], ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        if self._listed:
            return
        as_count(self.n_balls, "n_balls", minimum=3)
        ball = as_positive(self.ball_diameter, "ball_diameter")
        if ball >= as_positive(self.pitch_diameter, "pitch_diameter"):
            raise ValueError(
                f"ball_diameter ({ball:g}) must be smaller than pitch_diameter "
                f"({self.pitch_diameter:g}); give both in the same unit."
            )
        if as_positive(self.contact_angle, "contact_angle", allow_zero=True) > 90:
            raise ValueError(f"contact_angle must be 0 to 90 degrees, but is {self.contact_angle}.")

    @staticmethod
    def named(name: str | int) -> "Bearing":
        """The bearing with this designation: ``6205`` or ``6203``, as fitted to the CWRU rig.

        A suffix for seals, shields or clearance, as in ``6205-2RS``, changes nothing.
        """
        number = re.match(r"(?i)(?:SKF\W*)?(\d{4})(?:[-/ .]?(?!E)[A-Z]|[-/ .]2[A-Z]|$)", str(name))
        return _NAMED[as_choice(number[1] if number else str(name), "bearing", _NAMED)]

    @staticmethod
    def from_orders(
        *, inner: float, outer: float, ball: float | None = None, cage: float | None = None
    ) -> "Bearing":
        """A bearing known by its catalogue's events per revolution. Its diameters read 0.

        ``inner`` is the BPFI, ``outer`` the BPFO and ``cage`` the FTF, which by default follows
        from those two. ``ball`` is **twice** the BSF; without it the balls are not examined.

        Examples
        --------
        >>> bl.Bearing.from_orders(inner=5.415, outer=3.585).fault_frequencies(rpm=600)
        {'inner': 54.15, 'outer': 35.85}
        """
        inner, outer = as_positive(inner, "inner"), as_positive(outer, "outer")
        if inner < outer:
            raise ValueError(f"The BPFI ({inner:g}) cannot be below the BPFO ({outer:g}).")
        orders = {"inner": inner, "outer": outer}
        if ball is not None:
            orders["ball"] = as_positive(ball, "ball")
            # The three orders fix the contact angle. A slip by a factor of two shows in it.
            cosine = ball * (inner**2 - outer**2) / (4 * inner * outer)
            if cosine > 1.25:
                raise ValueError(
                    f"No bearing with these races has a BSF of {ball / 2:g}, or {ball:g} impacts "
                    "on a ball a turn. Some catalogues list twice the BSF: halve your figure."
                )
            if 0 < cosine < 0.51:
                message = f"A ball order of {ball:g} looks like the BSF; it must be twice the BSF."
                warnings.warn(message, stacklevel=2)
        orders["cage"] = outer / (inner + outer) if cage is None else as_positive(cage, "cage")
        n_balls, listed = round(inner + outer), tuple(orders.items())
        return Bearing(n_balls=n_balls, ball_diameter=0.0, pitch_diameter=0.0, _listed=listed)

    @property
    def orders(self) -> dict[str, float]:
        """Events per shaft revolution, under the keys inner, outer, ball, cage and shaft.

        ``ball`` is twice the ball's spin rate, as its defect meets both races in each spin.
        """
        if self._listed:
            return dict(self._listed) | {"shaft": 1.0}
        size = self.ball_diameter / self.pitch_diameter
        ratio = size * math.cos(math.radians(self.contact_angle))
        return {
            "inner": self.n_balls * (1 + ratio) / 2,
            "outer": self.n_balls * (1 - ratio) / 2,
            "ball": (1 - ratio**2) / size,
            "cage": (1 - ratio) / 2,
            "shaft": 1.0,
        }

    def frequencies(self, rpm: float) -> dict[str, float]:
        """The :attr:`orders` in Hz at a shaft speed in revolutions per minute."""
        shaft = as_positive(rpm, "rpm") / 60
        return {name: order * shaft for name, order in self.orders.items()}

    def fault_frequencies(self, rpm: float) -> dict[str, float]:
        """The inner, outer and ball entries of :meth:`frequencies`."""
        return {name: hertz for name, hertz in self.frequencies(rpm).items() if name in FAULTS}

    def __str__(self) -> str:
        orders = (f"{ACRONYMS[n]} {order:.4g}" for n, order in self.orders.items() if n != "shaft")
        return f"{', '.join(orders)} a turn"


def as_bearing(value: object) -> Bearing:
    if not isinstance(value, Bearing):
        raise TypeError(f"bearing must be a Bearing, such as Bearing.named(6205), not {value!r}.")
    return value


# CWRU publishes these diameters in inches; here they are in millimetres.
_NAMED = {
    "6205": Bearing(n_balls=9, ball_diameter=0.3126 * 25.4, pitch_diameter=1.537 * 25.4),
    "6203": Bearing(n_balls=8, ball_diameter=0.2656 * 25.4, pitch_diameter=1.122 * 25.4),
}

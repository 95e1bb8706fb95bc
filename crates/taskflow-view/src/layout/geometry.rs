//! Points, boxes and paths in pixels: what each kind of layout is given, and what it gives back.

use std::ops::{Add, Mul, Sub};

/// A place, a direction or a size.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Vector {
    pub(crate) x: f64,
    pub(crate) y: f64,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Rect {
    pub(crate) centre: Vector,
    pub(crate) size: Vector,
}

pub(crate) const fn vector(x: f64, y: f64) -> Vector {
    Vector { x, y }
}

impl Vector {
    /// The vector's length. This avoids `hypot`, whose last digit differs between systems.
    pub(crate) fn length(self) -> f64 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    /// The same direction with length 1. No direction at all counts as downward.
    pub(crate) fn unit(self) -> Self {
        let length = self.length();
        if length < f64::EPSILON { vector(0.0, 1.0) } else { self * (1.0 / length) }
    }

    /// Turned by a right angle.
    pub(crate) fn across(self) -> Self {
        vector(-self.y, self.x)
    }

    /// The point that lies `share` of the way to `other`.
    pub(crate) fn toward(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }
}

impl Rect {
    pub(crate) fn top_left(self) -> Vector {
        self.centre - self.size * 0.5
    }

    pub(crate) fn point(centre: Vector) -> Self {
        Self { centre, size: Vector::default() }
    }

    pub(crate) fn grown(self, margin: f64) -> Self {
        Self { size: self.size + vector(margin, margin) * 2.0, ..self }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        let (gap, reach) = (self.centre - other.centre, (self.size + other.size) * 0.5);
        gap.x.abs() < reach.x && gap.y.abs() < reach.y
    }

    /// The smallest box that holds both.
    pub(crate) fn union(self, other: Self) -> Self {
        let [a, b] = [self, other].map(Self::top_left);
        let [c, d] = [a + self.size, b + other.size];
        let (low, high) = (vector(a.x.min(b.x), a.y.min(b.y)), vector(c.x.max(d.x), c.y.max(d.y)));
        Self { centre: low.toward(high, 0.5), size: high - low }
    }

    /// Where a line from the centre to `target` leaves the box.
    pub(crate) fn exit(self, target: Vector) -> Vector {
        let direction = (target - self.centre).unit();
        let reach = (self.size.x / direction.x.abs()).min(self.size.y / direction.y.abs());
        self.centre + direction * (reach / 2.0)
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        vector(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        vector(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vector {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        vector(self.x * factor, self.y * factor)
    }
}

/// The sizes of a diagram's nodes and of its edges' labels, in the diagram's order.
pub(crate) struct Sizes {
    pub(crate) nodes: Vec<Vector>,
    pub(crate) labels: Vec<Vector>,
}

#[derive(Default)]
pub(crate) struct Layout {
    pub(crate) nodes: Vec<Rect>,
    pub(crate) edges: Vec<Path>,
}

pub(crate) struct Path {
    /// From the border of one node to the border of the other.
    pub(crate) points: Vec<Vector>,
    pub(crate) label: Rect,
}

impl Layout {
    /// The box around everything.
    pub(crate) fn bounds(&self) -> Rect {
        let labels = self.edges.iter().map(|path| path.label);
        let points = self.edges.iter().flat_map(|path| &path.points).copied().map(Rect::point);
        let all = self.nodes.iter().copied().chain(labels).chain(points);
        all.reduce(Rect::union).unwrap_or_default()
    }
}

use super::{Heading, Size, Tile, TilePose, TileSet};

/// The shortest routes from one pose, where a step forward and a quarter turn each cost 1.
///
/// A route stays on the open tiles, but its last step may leave them. Among equally short routes
/// the search prefers forward, then left, then right. Recorded games depend on that order.
#[derive(Clone, Debug)]
pub struct Routes {
    size: Size,
    /// For each pose that was reached, its cost and the pose before it.
    reached: Vec<Option<(u16, TilePose)>>,
}

impl Routes {
    pub fn new(size: Size, start: TilePose, open: TileSet) -> Self {
        let mut reached = vec![None; size.area() * Heading::ALL.len()];
        reached[slot(size, start)] = Some((0, start));
        let mut queue = Vec::with_capacity(reached.len());
        queue.push((0, start));
        let mut done = 0;
        while let Some(&(cost, from)) = queue.get(done) {
            done += 1;
            let ahead = size.step(from.tile, from.heading).unwrap_or(from.tile);
            let turned = |heading| TilePose { heading, ..from };
            let (left, right) = (turned(from.heading.left()), turned(from.heading.right()));
            for to in [TilePose { tile: ahead, ..from }, left, right] {
                if let unreached @ None = &mut reached[slot(size, to)] {
                    *unreached = Some((cost + 1, from));
                    if open.contains(to.tile) {
                        queue.push((cost + 1, to));
                    }
                }
            }
        }
        Self { size, reached }
    }

    pub fn cost(&self, to: TilePose) -> Option<u16> {
        self.reached[slot(self.size, to)].map(|(cost, _)| cost)
    }

    /// The cheapest way to arrive on `tile`, and its cost.
    pub(crate) fn arrival(&self, tile: Tile) -> Option<(u16, TilePose)> {
        tile.poses().filter_map(|pose| Some((self.cost(pose)?, pose))).min_by_key(|&(cost, _)| cost)
    }

    /// The pose after each action on the way to `to`; none if `to` is the start or out of reach.
    pub fn path(&self, mut to: TilePose) -> Vec<TilePose> {
        let mut path = Vec::with_capacity(self.cost(to).unwrap_or(0).into());
        while let Some((1.., before)) = self.reached[slot(self.size, to)] {
            path.push(to);
            to = before;
        }
        path.reverse();
        path
    }
}

fn slot(size: Size, pose: TilePose) -> usize {
    size.index(pose.tile) * Heading::ALL.len() + pose.heading as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: TilePose = TilePose { tile: Tile::new(0, 0), heading: Heading::North };

    #[test]
    fn turns_count_so_a_route_takes_one_corner() {
        let routes = Routes::new(Size::STANDARD, START, TileSet::all(Size::STANDARD));
        let (cost, arrival) = routes.arrival(Tile::new(3, 3)).unwrap();
        assert_eq!((cost, arrival.heading), (7, Heading::East));
        assert_eq!(routes.path(arrival).len(), 7);
        assert_eq!(routes.path(START), []);
    }

    #[test]
    fn only_the_last_step_leaves_the_open_tiles() {
        let routes = Routes::new(Size::STANDARD, START, START.tile.into());
        assert_eq!(routes.arrival(Tile::new(1, 0)).map(|(cost, _)| cost), Some(2));
        assert_eq!(routes.cost(TilePose { tile: Tile::new(1, 0), heading: Heading::North }), None);
        assert_eq!(routes.arrival(Tile::new(0, 2)), None);
    }
}

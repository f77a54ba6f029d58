// Stands in for each header of Washington State's simulator that a submission lacks. Their guards
// are the simulator's own, so that a header that was handed in is not declared twice.

#include <cstdlib>
#include <vector>

using namespace std;

#ifndef ACTION_H
#define ACTION_H
enum Action { GOFORWARD, TURNLEFT, TURNRIGHT, GRAB, SHOOT, CLIMB };
using ActionList = vector<Action>;
inline void PrintAction(Action) {}
#endif

#ifndef ORIENTATION_H
#define ORIENTATION_H
enum Orientation { RIGHT, UP, LEFT, DOWN };
inline void PrintOrientation(Orientation) {}
#endif

#ifndef PERCEPT_H
#define PERCEPT_H
struct Percept {
    bool Stench, Breeze, Glitter, Bump, Scream;

    Percept(bool s = false, bool b = false, bool g = false, bool u = false, bool c = false)
        : Stench(s), Breeze(b), Glitter(g), Bump(u), Scream(c) {}
    void SetPercept(bool s, bool b, bool g, bool u, bool c) { *this = {s, b, g, u, c}; }
    void Print() {}
};
using PerceptList = vector<Percept>;
#endif

#ifndef LOCATION_H
#define LOCATION_H
struct Location {
    int X, Y;

    Location(int x = 0, int y = 0) : X(x), Y(y) {}
    bool operator==(const Location& other) const { return X == other.X && Y == other.Y; }
};
inline bool Adjacent(const Location& a, const Location& b) { return abs(a.X - b.X) + abs(a.Y - b.Y) == 1; }
#endif

#ifndef WORLDSTATE_H
#define WORLDSTATE_H
struct WorldState {
    int worldSize;
    Location agentLocation, wumpusLocation, goldLocation;
    Orientation agentOrientation;
    vector<Location> pitLocations;
    bool agentAlive, agentHasArrow, agentHasGold, agentInCave, wumpusAlive;
};
#endif

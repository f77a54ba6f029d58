# Starts a game. Its publisher repeats it every second until the game ends.

uint8 WUMPUS=0
uint8 CLASSIC=1
uint8 HOT_SPOT=2

std_msgs/Header header
uint32 episode  # a fresh number for each game, or 0 to let the agent pick one
uint8 game
uint8 width     # tiles from west to east; 0 means 4
uint8 height    # tiles from south to north; 0 means 4
int16 pits -1   # the number of pits, or -1 if the agent is not told
string[] rows   # Hot Spot only: R, G, B and ".", top row first

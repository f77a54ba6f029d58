# A game to start. The first seven fields are those of the service NewGame.

string game
string world
string board
int64 seed -1
uint8 difficulty
bool from_camera
string policy

# For sense_game, which also takes game, policy, and a world such as "pits 2":
uint8 width 4
uint8 height 4
bool by_hand  # the person also moves the robot, so no robot is driven

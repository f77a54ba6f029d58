# How the floor stands, as the game manager in referee_node has it. Latched, and repeated.

uint8 IDLE=0      # no game has been asked for
uint8 CHECKING=1  # a game waits for its robots to be ready
uint8 PLACING=2   # the robots drive to their starts
uint8 PLAYING=3
uint8 OVER=4

std_msgs/Header header
uint64 revision    # changes with each game, phase, pause, service or restart
uint8 phase
uint32 episode     # of the latest game; 0 before the first
uint8 outcome      # once the phase is OVER: one of the constants of Status
string reason      # what the game waits for, or why it ended so
bool paused
bool stopped       # a robot reports the emergency stop
string[] allowed   # the requests that would be granted now, such as new_game or abort;
                   # replace_referee says that this referee would give way to a new one
uint32 step_episode  # a step would allow the commands of this episode
uint32 last_step     # up to this one; 0 if there is nothing to step
uint8 width        # of a fleet's floor in tiles, without the parking ring; 0 with no fleet
uint8 height
FloorRobot[] robots
bool world_shown   # a person has asked that the screens show this game's hidden world
SensorQuestion question

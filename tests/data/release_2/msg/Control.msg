# What people have asked of the game. Latched. The agent, the referee and every driver repeat what
# they know of it, so it outlasts the restart of any of them.

std_msgs/Header header
uint64 revision          # of two messages, the one with the higher number says whether to pause
bool paused
uint32 episode           # while paused, the commands of this game
uint32 last_step         # up to this step may still be carried out
uint32[] ended_episodes  # the latest games that were aborted, and must never go on

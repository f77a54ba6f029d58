import itertools
import os
import shutil

import pytest
import rclpy
from harness import Graph

numbers = itertools.count()


@pytest.fixture(scope="session")
def ros(tmp_path_factory):
    if os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE") != "LOCALHOST":
        pytest.exit("run these with scripts/test, which keeps their commands away from robots", 2)
    os.environ["ROS_LOG_DIR"] = str(tmp_path_factory.mktemp("ros_log"))
    # Drivers keep their state there.
    os.environ["ROS_HOME"] = str(tmp_path_factory.mktemp("ros_home"))
    # /clock, /tf and Gazebo's topics are in no test's namespace, so each worker needs its own.
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    os.environ["ROS_DOMAIN_ID"] = str(int(os.environ["ROS_DOMAIN_ID"]) + worker)
    os.environ["GZ_PARTITION"] += f"_{worker}"
    rclpy.init()
    yield
    rclpy.try_shutdown()


@pytest.fixture
def graph(ros, tmp_path):
    graph = Graph(f"/test_{os.getpid()}_{next(numbers)}", tmp_path)
    yield graph
    graph.close()


@pytest.fixture
def launch(graph):
    """Starts the real `ros2 launch` on a file's name in the package, or on its full path."""
    if not shutil.which("ros2"):
        pytest.skip("no ros2 command on the path: launch files need a full ROS 2 install")

    def start(file, /, **arguments):
        arguments.setdefault("namespace", graph.namespace)
        words = [f"{name}:={value}" for name, value in arguments.items()]
        package = [] if os.path.isabs(file) else ["womper"]
        return graph.run("ros2", "launch", *package, file, *words)

    return start

"""An embedded Spark: a silent JVM that ends with this process and leaves no files behind."""

import atexit
import fcntl
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkRuntimeError
from pyspark.java_gateway import launch_gateway

from plfcore.errors import SetupError
from plfjobs.spark.jvm import jars, require_java, spark_home
from plfjobs.spark.sizing import sized_properties, user_properties
from plfjobs.spark.tuning import LOCAL_JAVA_OPTIONS, LOCAL_PROPERTIES

log = logging.getLogger(__name__)

_SCRATCH = "plf-spark-"

_FIXED = {
    "spark.driver.maxResultSize": "0",
    # Nothing outside this machine has business with an embedded Spark.
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    # Hadoop's own list of places to look for keys lacks profiles and web identities.
    "spark.hadoop.fs.s3a.aws.credentials.provider": (
        "software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider"
    ),
    "spark.app.name": "plf",
}


def launch(base: Mapping[str, str], s3: bool) -> None:
    """Start the JVM with these properties, then ours for one machine, then the user's."""
    given, sized = user_properties(), sized_properties()
    require_java()
    class_path = [*jars(s3, given.get("spark.jars.ivySettings")), given.pop("spark.driver.extraClassPath", "")]
    log.info("Starting Spark")
    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_HOME": str(spark_home())}
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    roots = os.environ.get("SPARK_LOCAL_DIRS") or given.pop("spark.local.dir", "") or _temporary_root()
    scratch = [scratch_folder(Path(root)) for root in roots.split(",")]
    os.environ["SPARK_LOCAL_DIRS"] = ",".join(map(str, scratch))  # It wins over any property.
    java_options = (
        LOCAL_JAVA_OPTIONS,
        f'"-Dlog4j2.configurationFile={files("plfjobs.spark") / "data" / "log4j2.properties"}"',
        f'"-Djava.io.tmpdir={scratch[0]}" "-XX:ErrorFile={scratch[0] / "crash.log"}"',
        given.pop("spark.driver.extraJavaOptions", ""),
    )
    paths = {
        "spark.driver.extraClassPath": os.pathsep.join(filter(None, class_path)),
        "spark.driver.extraJavaOptions": " ".join(java_options),
        "spark.sql.warehouse.dir": str(scratch[0] / "catalog"),
        "spark.hadoop.hadoop.tmp.dir": str(scratch[0]),
    }
    level = {"spark.log.level": os.environ.get("PLF_SPARK_LOG", "").upper() or "OFF"}
    properties = {**base, **level, **_FIXED, **LOCAL_PROPERTIES, **sized, **paths, **given}
    _start(SparkConf(loadDefaults=False).setAll(list(properties.items())), scratch[0] / "output.log")


def _temporary_root() -> str:
    """Shuffle files run to many gigabytes, and many systems hold /tmp in memory."""
    return "/var/tmp" if "TMPDIR" not in os.environ and os.access("/var/tmp", os.W_OK) else tempfile.gettempdir()


def _start(conf: SparkConf, output: Path) -> None:
    try:
        with output.open("wb") as file:
            sink = sys.__stderr__ if os.environ.get("PLF_SPARK_LOG") else file
            gateway = launch_gateway(conf, {"stdout": sink, "stderr": sink})
    except PySparkRuntimeError:
        said = [line for line in output.read_text(errors="replace").splitlines() if not line.startswith(("\t", "WARN"))]
        raise SetupError(
            f"Java could not start Spark: {' '.join(said[:3]).rstrip('.')}. "
            "Check JAVA_HOME, PLF_MEMORY and PLF_SPARK_PROPERTIES."
        ) from None
    atexit.register(_stop, gateway.proc)
    SparkContext._ensure_initialized(gateway=gateway)
    # Py4J logs a traceback of its own on Ctrl-C or a lost JVM, through the root logger if that has no handler.
    logging.getLogger().addHandler(logging.NullHandler())


def _stop(jvm: subprocess.Popen[bytes]) -> None:
    """The JVM exits when its input closes. It must be gone before its folders are removed."""
    with suppress(OSError, subprocess.TimeoutExpired, KeyboardInterrupt):
        if jvm.stdin:
            jvm.stdin.close()
        jvm.wait(timeout=10)
    jvm.kill()


def scratch_folder(root: Path) -> Path:
    """A folder for this process's lifetime. Those of killed runs, which can hold many gigabytes, are removed."""
    for stale in root.glob(f"{_SCRATCH}*"):
        with suppress(OSError):  # Its run lives, or it is another user's.
            descriptor = os.open(stale, os.O_RDONLY)
            try:
                if time.time() - stale.stat().st_mtime > 5:  # A new one may not be locked yet.
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(stale)
            finally:
                os.close(descriptor)
    try:
        root.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix=_SCRATCH, dir=root)).absolute()
    except OSError as error:
        raise SetupError(
            f"Cannot keep Spark's temporary files in {root}: {error.strerror}. Set SPARK_LOCAL_DIRS to another folder."
        ) from None
    with suppress(OSError):  # NFS locks no folder, and then no other run can take this one for stale either.
        fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder

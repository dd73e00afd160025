package dev.belfry.scheduler.streams;

import dev.belfry.schemas.BelfryException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The scheduler's copy on disk of the state that Kafka holds. */
final class StateFolder {
  private static final Logger LOG = LoggerFactory.getLogger(StateFolder.class);

  private StateFolder() {}

  static void loadLibrary() {
    try {
      RocksDB.loadLibrary();
    } catch (RuntimeException | LinkageError e) {
      throw new BelfryException(
          "cannot unpack and load RocksDB's library in "
              + System.getProperty("java.io.tmpdir")
              + ": "
              + BelfryException.describe(e)
              + ". Set TMPDIR to a folder that has 50 MB free and allows programs to run",
          e);
    }
  }

  /** A copy that RocksDB cannot open is deleted, and then restored from Kafka. */
  static <T> T open(Path folder, Supplier<T> start) {
    try {
      return start.get();
    } catch (RuntimeException e) {
      if (ExceptionUtils.indexOfType(e, RocksDBException.class) < 0) {
        throw e;
      }
      LOG.warn(
          "Rebuilding {} from Kafka, because it cannot be opened: {}",
          folder,
          BelfryException.describe(e));
      FileUtils.deleteQuietly(folder.toFile());
      return start.get();
    }
  }
}

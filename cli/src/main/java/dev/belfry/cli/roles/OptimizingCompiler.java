package dev.belfry.cli.roles;

import dev.belfry.schemas.Resources;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.JMRuntimeException;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the JVM's optimizing compiler to the scheduler's path. There it doubles the speed. Given
 * the broker too, it takes a core of a small machine for minutes and gains little.
 */
final class OptimizingCompiler {
  private static final Logger LOG = LoggerFactory.getLogger(OptimizingCompiler.class);

  private OptimizingCompiler() {}

  /** Returns whether the JVM agreed. The flag that does the same prints a line at every start. */
  static boolean keepToScheduler() {
    try {
      Path file = Files.createTempFile("belfry-compiler", ".json");
      try {
        Files.writeString(
            file, Resources.text(OptimizingCompiler.class, "compiler-directives.json"));
        Object answer =
            ManagementFactory.getPlatformMBeanServer()
                .invoke(
                    new ObjectName("com.sun.management:type=DiagnosticCommand"),
                    "compilerDirectivesAdd",
                    new Object[] {new String[] {"\"" + file + "\""}},
                    new String[] {String[].class.getName()});
        return answer.toString().contains("directives added");
      } finally {
        Files.delete(file);
      }
    } catch (IOException | JMException | JMRuntimeException e) {
      LOG.debug("This JVM takes no compiler directives, which affects only its speed", e);
      return false;
    }
  }
}

package dev.belfry.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belfry.harness.Program;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;

/** Programs that a test needs and a machine may lack. */
public final class Tools {
  private Tools() {}

  /** CI installs these, so there a missing one is a failure. */
  public static void require(Path folder, String what, Object... probe) {
    boolean present = Program.works(folder, probe);
    assumeTrue(present || System.getenv("CI") != null, what + " is not installed");
    assertThat(present).as("%s is installed", what).isTrue();
  }

  static File onPath(String name) {
    return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> new File(folder, name))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow();
  }
}

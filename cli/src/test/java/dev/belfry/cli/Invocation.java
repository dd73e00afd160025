package dev.belfry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.cli.common.Terminal;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Map;

/** The command line, run in this process. */
record Invocation(int status, String out, String err) {
  static Invocation of(Object... words) {
    return in(Map.of(), words);
  }

  static Invocation in(Map<String, String> environment, Object... words) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int status =
        Belfry.run(
            new Terminal(out, err, Terminal.Attended.NOTHING),
            environment,
            Arrays.stream(words).map(String::valueOf).toArray(String[]::new));
    return new Invocation(status, out.toString(UTF_8), err.toString(UTF_8));
  }
}

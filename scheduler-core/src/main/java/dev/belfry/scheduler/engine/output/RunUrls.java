package dev.belfry.scheduler.engine.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.scheduler.engine.state.Run;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The addresses of runs' pages in the console. */
public final class RunUrls {
  private final @Nullable String console;

  /** One step may emit hundreds of events about one run. */
  private final Map<Run, String> urls = new HashMap<>();

  public RunUrls(@Nullable String console) {
    this.console = console;
  }

  /** Null if there is no console. */
  public @Nullable String of(Run run) {
    return console == null
        ? null
        : urls.computeIfAbsent(
            run, same -> console + "/dags/" + segment(run.dagId()) + "/runs/" + segment(run.id()));
  }

  private static String segment(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("%3A", ":");
  }
}

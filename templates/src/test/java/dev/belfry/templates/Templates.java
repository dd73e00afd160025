package dev.belfry.templates;

import dev.belfry.schemas.Json;
import dev.belfry.templates.values.Budget;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Renders and checks templates against one context. */
public final class Templates {
  static final String PARAMS =
      """
      {"n": 7, "big": 9007199254740993, "price": 19.9, "on": true, "name": "sales_eu",\
       "file": "report.2026.csv", "pad": "  Hi there ", "odd": "É😀 ǆ<b>&amp; ΑΣ\\t\\"q\\"",\
       "prose": "see www.example.com, a well-known (http://x.org/a?b) e-mail a@b.io <!-- c -->",\
       "list": ["b", "a", "c"], "nums": [3, 1, 2], "empty": [], "map": {"k": "v", "n": 1},\
       "rows": [{"name": "b", "n": 2}, {"name": "A", "n": 2}, {"name": "a", "n": 1}]}""";

  static final Map<String, Object> CONTEXT =
      Map.of(
          "params", Json.read(PARAMS),
          "ds", "2026-01-31",
          "ts", "2026-01-31T09:05:00+01:00",
          "logical_date", Instant.parse("2026-03-08T23:30:00Z"),
          "outputs", Map.of("a", Map.of("n", "10", "m", "9")),
          "secrets", Map.of("TOKEN", "hunter2"));

  private Templates() {}

  public static List<Piece> pieces(String source, Map<String, ?> context) {
    return Template.parse(source)
        .render(context, path -> path.get(0).equals("secrets"), new Budget());
  }

  static String render(String source) {
    return Piece.textOf(pieces(source, CONTEXT));
  }

  /** As at publication, where only the types of the params are known. */
  public static List<List<Piece>> check(String source) {
    var samples =
        new Samples(
            name ->
                Optional.ofNullable(CONTEXT.get(name))
                    .map(
                        value ->
                            Guess.of(
                                value,
                                value instanceof Map<?, ?>
                                    ? Guess.Certainty.SAMPLE
                                    : Guess.Certainty.TYPICAL)),
            (path, text) -> path.get(0).equals("outputs"));
    return Template.parse(source).check(samples, new Budget());
  }
}

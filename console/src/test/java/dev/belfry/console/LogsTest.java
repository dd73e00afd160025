package dev.belfry.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.console.store.ReadModel;
import dev.belfry.protocol.AttemptId;
import dev.belfry.protocol.LogChunk;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jsoup.Connection;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogsTest extends SimulatedSite {
  private static final String TASK = "/dags/d/runs/r/tasks/a";

  private int chunks;

  @BeforeEach
  void run() throws Exception {
    start(
        "2026-03-02T12:00:00Z",
        "dags: [{dag_id: d, tasks: {a: {~T}}}]\nsteps: [{at: 2026-03-02 01:00, trigger: {dag_id: d, run_id: r}}]");
  }

  private void print(List<String> texts) {
    model.take(
        texts.stream()
            .map(text -> new LogChunk(new AttemptId("d", "r", "a", 1), chunks++, text, null))
            .toList());
  }

  private static String shown(Document page) {
    return page.expectFirst("#log pre").wholeText();
  }

  @ParameterizedTest
  @ValueSource(strings = {"line %d é😀\n", "😀%d", "%d\n\n\n\n\n\n\n\n\n\n"})
  void pagingTheDownloadAndTheApiEachGiveTheWholeLogOnce(String form) throws Exception {
    List<String> lines = IntStream.range(0, 40_000).mapToObj(form::formatted).toList();
    String whole = String.join("", lines);
    print(lines);
    Document page = follow(open(TASK), "Start");
    var paged = new StringBuilder(shown(page));
    while (text(page, ".button").contains("Later")) {
      page = follow(page, "Later");
      paged.append(shown(page));
    }
    assertThat(paged.toString().equals(whole)).isTrue();
    assertThat(whole.endsWith(shown(open(TASK)))).isTrue();
    assertThat(person.newRequest(url(TASK + "/log")).execute().body().equals(whole)).isTrue();
    var fetched = new StringBuilder();
    for (Map<String, Object> part = Map.of("next", 0);
        !"".equals(part.get("text"));
        fetched.append(part.get("text"))) {
      part = api(Connection.Method.GET, TASK + "/log?after=" + part.get("next"), "");
    }
    assertThat(fetched.toString().equals(whole)).isTrue();
  }

  @Test
  void coloursAndProgressBarsLookAsOnATerminalWhereverAChunkEnds() throws Exception {
    print(
        List.of(
            "\u001b[1;3",
            "1m<b>red\u001b[0m\u001b(B \u001b[38;5;46mgreen\u001b[m \u001b[38;2;0;0;200mblue\u001b[39m\r",
            "\n10%\r",
            "50%\r\u001b[K100%\r\n",
            "\u001b]0;title\u0007\u001b]8;;http://x\u001b\\link\u001b]8;;\u001b\\ ab\bc\0\u001b[?25h\n\u001b["));
    Document page = open(TASK);
    assertThat(shown(page)).isEqualTo("<b>red green blue\n100%\nlink ac\n");
    assertThat(
            page.select("#log [class]:not(#log)").stream()
                .map(span -> span.className() + ":" + span.text()))
        .containsExactly("bold ink-red:<b>red", "ink-green:green", "ink-blue:blue");
  }

  @Test
  void severalProgressBarsAtOnceShowTheirLastStates() throws Exception {
    print(
        List.of(
            "a: 0%\nb: 0%\n",
            "\u001b[2A\u001b[2K\ra: done\r\u001b[2B",
            "\u001b[A\u001b[2K\u001b[38;5;208mb: slow\u001b[m\nend\n"));
    assertThat(shown(open(TASK))).isEqualTo("a: done\nb: slow\nend\n");
    assertThat(text(open(TASK), ".ink-yellow")).isEqualTo("b: slow");
  }

  @Test
  void aSearchCoversTheWholeLogAndLeadsToTheLine() throws Exception {
    print(
        List.of(
            "filler\n".repeat(30_000),
            "an \u001b[31mErr",
            "or\u001b[0m here\n",
            "error\rdrawn over\n",
            "filler\n".repeat(30_000)));
    Document found = open(TASK + "?find=ERROR+h");
    assertThat(text(follow(found, "an Error here"), "#found")).isEqualTo("an Error here");
    assertThat(open(TASK + "?find=error").select(".hit")).hasSize(1);
    assertThat(text(open(TASK + "?find=filler"), ".hits p"))
        .startsWith("The first 200 lines found");
  }

  @Test
  void aStartThatHasExpiredIsSaidToHave() throws Exception {
    print(List.of("old\n"));
    assertThat(text(open(TASK), "#output")).doesNotContain("retention");
    pass(ReadModel.LOG_RETENTION.plusSeconds(1));
    print(List.of("new\n"));
    for (int look = 0; look < 2; look++) {
      assertThat(text(open(TASK), "#output"))
          .contains("The start of this log is past its retention", "new")
          .doesNotContain("old");
      model.sweep(null);
    }
  }
}

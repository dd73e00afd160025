package dev.belfry.cli.roles;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.console.query.FolderReport;
import dev.belfry.model.document.DagFiles;
import dev.belfry.model.document.DagReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BrokenFilesTest {
  @TempDir Path folder;

  private final BrokenFiles broken = new BrokenFiles();

  private static String dag(String id) {
    return "dag_id: " + id + "\ntasks: {a: {noop: true}}\n";
  }

  private BrokenFiles.Findings after(String file, String text) throws IOException {
    Files.writeString(folder.resolve(file), text);
    return broken.in(
        DagFiles.scan(List.of(folder), new DagReader.Surroundings(null, null, Instant.now())));
  }

  @Test
  void aFileThatWasNeverSeenWholeIsListedByItsName() throws IOException {
    after("blank.yaml", "\n");
    assertThat(after("new.yaml", "dag_id: [\ntasks:").files())
        .extracting(FolderReport.BrokenFile::error)
        .satisfiesExactly(
            error -> assertThat(error).contains("blank.yaml", "holds no DAG"),
            error -> assertThat(error).contains("new.yaml"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "# gone", "tasks: [\n"})
  void aFileThatStatesNoIdAnyMoreRejectsAllItsDagsUntilTheyAreBack(String text) throws IOException {
    after("two.yaml", dag("one") + "---\n" + dag("two"));
    assertThat(after("two.yaml", text).rejections()).containsOnlyKeys("one", "two");
    assertThat(after("moved.yaml", dag("two")).rejections()).containsOnlyKeys("one");
    assertThat(after("two.yaml", dag("one")).files()).isEmpty();
  }

  @Test
  void theSchedulerIsToldOnlyWhatItCannotSeeItself() throws IOException {
    after("a.yaml", dag("twice"));
    after("b.yaml", dag("twice"));
    after("c.yaml", dag("plain") + "slaa: 1h");
    BrokenFiles.Findings findings =
        after("d.yaml", dag("days") + "schedule: {cron: '0 1 * * *', holidays: {file: none.csv}}");
    assertThat(findings.files())
        .extracting(FolderReport.BrokenFile::dagId)
        .containsExactly("twice", "twice", "plain", "days");
    assertThat(findings.rejections().get("twice").fault()).contains("also defined");
    assertThat(findings.rejections().get("plain").fault()).isNull();
    assertThat(findings.rejections().get("days").fault())
        .contains("none.csv")
        .doesNotContain("reads no files");
  }

  @Test
  void aFileThatBrokeUnwatchedIsTiedToItsDagAndLinesCountFromTheFilesStart() throws IOException {
    after("a.yaml", dag("sales") + "bad: [");
    BrokenFiles.Findings findings =
        after("b.yaml", dag("first") + "---\n" + dag("second") + "slaa: 1h\nownr: x");
    assertThat(findings.rejections()).containsOnlyKeys("sales", "second");
    assertThat(findings.rejections().get("second").fault()).contains("line 6", "line 7");
    assertThat(findings.files().get(1).error()).endsWith("and 1 more error");
  }
}

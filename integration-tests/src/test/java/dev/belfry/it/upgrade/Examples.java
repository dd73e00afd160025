package dev.belfry.it.upgrade;

import static java.util.stream.Collectors.partitioningBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The YAML in a distribution's README, manual and examples folder, as files. */
record Examples(List<Path> dags, List<Path> scenarios) {
  private static final Pattern BLOCK = Pattern.compile("(?s)```yaml\n(.*?)```");
  private static final String SCENARIO = ".scenario.yaml";

  /** Writes each block of a page to the folder. */
  static Examples of(Path distribution, Path folder) throws IOException {
    List<Path> pages = new ArrayList<>(list(distribution.resolve("docs"), ".md"));
    pages.add(distribution.resolve("README.md"));
    List<Path> files = new ArrayList<>(list(distribution.resolve("examples"), ".yaml"));
    for (Path page : pages) {
      for (MatchResult block : BLOCK.matcher(Files.readString(page)).results().toList()) {
        files.add(write(folder, page.getFileName() + "-" + block.start(), block.group(1)));
      }
    }
    Map<Boolean, List<Path>> byKind =
        files.stream().collect(partitioningBy(file -> file.toString().endsWith(SCENARIO)));
    return new Examples(byKind.get(false), byKind.get(true));
  }

  /** Completes a fragment. Each DAG gets its own id, so that one command can take them all. */
  private static Path write(Path folder, String name, String block) throws IOException {
    if (block.startsWith("from:")) {
      return Files.writeString(folder.resolve(name + SCENARIO), block);
    }
    String rest =
        block.startsWith("dag_id:")
            ? block.substring(block.indexOf('\n') + 1)
            : block + "tasks: {a: {noop: true}}\n";
    return Files.writeString(folder.resolve(name + ".yaml"), "dag_id: " + name + "\n" + rest);
  }

  private static List<Path> list(Path folder, String ending) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(ending)).sorted().toList();
    }
  }
}

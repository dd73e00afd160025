package dev.belfry.model.text;

import dev.belfry.schemas.BelfryException;
import dev.belfry.text.InvalidValue;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Splits YAML or JSON text into its documents. */
public final class YamlText {
  /** A file holds many documents, and each has its own limit. */
  private static final int FILE_BYTES = 64 * 1024 * 1024;

  /**
   * One document. It has no root if it could not be parsed.
   *
   * @param start where its text begins in the whole, in code points
   */
  public record Document(@Nullable Node root, String text, int start, Problems problems) {}

  private final String whole;
  private final List<Document> documents = new ArrayList<>();
  private int codePointsCut;
  private int charsCut;

  private YamlText(String whole) {
    this.whole = whole;
  }

  public static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(FILE_BYTES + 1);
      if (bytes.length > FILE_BYTES) {
        throw new InvalidValue("the file is over the limit of " + (FILE_BYTES >> 20) + " MB");
      }
      return decode(bytes);
    } catch (NoSuchFileException e) {
      throw new InvalidValue(
          Files.isSymbolicLink(file) ? "this link leads nowhere" : "there is no such file");
    } catch (AccessDeniedException e) {
      throw new InvalidValue("cannot read it: permission denied");
    } catch (IOException e) {
      throw new InvalidValue("cannot read it: " + BelfryException.describe(e));
    }
  }

  public static String decode(byte[] bytes) {
    var text = new StringWriter();
    try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
      reader.transferTo(text);
    } catch (IOException e) {
      throw new InvalidValue("the text is not UTF-8", "save it as UTF-8");
    }
    return text.toString().replace("\r\n", "\n").replace('\r', '\n');
  }

  /** Empty documents are left out. A syntax error, or input past a limit, ends the list. */
  public static List<Document> parse(String text, long sizeLimit) {
    return new YamlText(text).split(sizeLimit);
  }

  /** Plain values in block style, for people to read. */
  public static String write(Object value) {
    return new Dump(
            DumpSettings.builder()
                .setDefaultFlowStyle(FlowStyle.BLOCK)
                .setSplitLines(false)
                .build())
        .dumpToString(value);
  }

  private List<Document> split(long sizeLimit) {
    var problems = new Problems();
    var builder = new TreeBuilder(problems, sizeLimit);
    try {
      for (Event event :
          new Parse(
                  LoadSettings.builder()
                      .setCodePointLimit(Integer.MAX_VALUE)
                      .setBufferSize(1 << 16)
                      .build())
              .parseString(whole)) {
        if (event.getEventId() == Event.ID.DocumentEnd) {
          addDocument(builder.root(), event.getStartMark().orElseThrow().getIndex(), problems);
          problems = new Problems();
          builder = new TreeBuilder(problems, sizeLimit);
        } else {
          builder.accept(event);
        }
      }
      return documents;
    } catch (TreeBuilder.Refusal e) {
      problems.add(e.problem());
    } catch (MarkedYamlEngineException e) {
      problems.add(syntaxProblem(e));
    } catch (ReaderException e) {
      problems.add(
          new Problem(
              1,
              1,
              "the text holds the control character U+%04X".formatted(e.getCodePoint()),
              "is it a text file?",
              false));
    } catch (YamlEngineException e) {
      problems.add(
          new Problem(1, 1, "this is not YAML: " + BelfryException.describe(e), null, false));
    }
    documents.add(new Document(null, whole.substring(charsCut), codePointsCut, problems));
    return documents;
  }

  private void addDocument(@Nullable Node root, int end, Problems problems) {
    int endChar = whole.offsetByCodePoints(charsCut, end - codePointsCut);
    String text = whole.substring(charsCut, endChar);
    int separator = text.length() - text.replaceFirst("^(\\.\\.\\.\n)?(--- *\n)?", "").length();
    if (root != null && !root.isNull()) {
      documents.add(
          new Document(root, text.substring(separator), codePointsCut + separator, problems));
    }
    charsCut = endChar;
    codePointsCut = end;
  }

  private Problem syntaxProblem(MarkedYamlEngineException error) {
    Mark mark = error.getProblemMark().or(error::getContextMark).orElseThrow();
    // The parser may notice a missing space only on the next line.
    List<String> lines =
        whole.lines().limit(mark.getLine() + 1L).skip(Math.max(0, mark.getLine() - 1)).toList();
    boolean hasNoBreakSpace =
        lines.stream().anyMatch(text -> TreeBuilder.NO_BREAK_SPACE.matcher(text).lookingAt());
    String line = lines.stream().skip(Math.min(1, mark.getLine())).findFirst().orElse("");
    String context =
        error.getContext() == null || error.getContext().isEmpty() ? "" : error.getContext() + ", ";
    return new Problem(
        mark.getLine() + 1,
        mark.getColumn() + 1,
        "this is not valid YAML: " + context + error.getProblem(),
        hasNoBreakSpace ? TreeBuilder.USE_PLAIN_SPACES : hintFor(line, error.getProblem()),
        false);
  }

  private static @Nullable String hintFor(String line, String problem) {
    if (Pattern.compile("(:|-|\\[|,) +\\*[ /]").matcher(line).find()) {
      return TreeBuilder.QUOTE_STAR;
    }
    if (line.startsWith("```")) {
      return "remove the lines of ```, which belong to Markdown";
    }
    if (line.contains("{{")) {
      return TreeBuilder.QUOTE_BRACES;
    }
    if (line.contains(" @")) {
      return "put a value that starts with @ in quotes, as in \"@daily\"";
    }
    if (line.stripTrailing().contains("\t")) {
      return "indent with spaces, not tabs";
    }
    if (line.contains("“") || line.contains("”")) {
      return "use straight quotes, not typographic ones";
    }
    if (problem.contains("mapping values are not allowed")) {
      return "put a value that holds ': ' in quotes, or check the indentation";
    }
    if (problem.contains("escape")) {
      return "use single quotes around a value with backslashes";
    }
    return "check the indentation, and that quotes and brackets are closed";
  }
}

package dev.belfry.templates;

import dev.belfry.templates.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What a template might render as: each loop turned once, and the first branches, then the second.
 */
final class Outlines {
  private static final int MAX_OUTLINES = 8;

  private final Map<Statement, Piece> samples;
  private int maxBranches = 1;

  private Outlines(Map<Statement, Piece> samples) {
    this.samples = samples;
  }

  static List<List<Piece>> of(List<Statement> body, Map<Statement, Piece> samples) {
    var outlines = new Outlines(samples);
    List<List<Piece>> all = new ArrayList<>();
    for (int choice = 0; choice < Math.min(outlines.maxBranches, MAX_OUTLINES); choice++) {
      List<Piece> pieces = new ArrayList<>();
      outlines.add(body, choice, pieces);
      all.add(pieces);
    }
    return all;
  }

  private void add(List<Statement> body, int choice, List<Piece> pieces) {
    for (Statement statement : body) {
      if (statement instanceof Statement.If conditional) {
        List<Statement.Branch> branches = conditional.branches();
        maxBranches = Math.max(maxBranches, branches.size());
        add(branches.get(Math.min(choice, branches.size() - 1)).body(), choice, pieces);
      } else if (statement instanceof Statement.For loop) {
        maxBranches = Math.max(maxBranches, loop.otherwise().isEmpty() ? 1 : 2);
        add(
            choice == 1 && !loop.otherwise().isEmpty() ? loop.otherwise() : loop.body(),
            choice,
            pieces);
      } else if (samples.containsKey(statement)) {
        pieces.add(samples.get(statement));
      }
    }
  }
}

package dev.belfry.templates;

import dev.belfry.templates.builtins.Builtins;
import dev.belfry.templates.syntax.Expression;
import dev.belfry.templates.syntax.Statement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds what a template reads from its context. */
final class References {
  private final Set<Reference> found = new LinkedHashSet<>();

  private References() {}

  static List<Reference> in(List<Statement> body) {
    var references = new References();
    references.statements(body, new Variables<>(), false);
    return List.copyOf(references.found);
  }

  private void statements(List<Statement> body, Variables<Boolean> own, boolean guarded) {
    for (Statement statement : body) {
      if (statement instanceof Statement.Print print) {
        expression(print.expression(), own, guarded);
      } else if (statement instanceof Statement.Assign assign) {
        expression(assign.value(), own, guarded || assign.value() instanceof Expression.Lookup);
        assign.target().names().forEach(name -> own.set(name, true));
      } else if (statement instanceof Statement.If conditional) {
        boolean isLater = false;
        for (Statement.Branch branch : conditional.branches()) {
          expression(branch.condition(), own, guarded || isLater);
          statements(branch.body(), own, true);
          isLater = true;
        }
      } else if (statement instanceof Statement.For loop) {
        expression(loop.items(), own, guarded);
        Variables<Boolean> inner = own.inner();
        loop.target().names().forEach(name -> inner.set(name, true));
        expression(loop.filter(), inner, true);
        inner.set("loop", true);
        statements(loop.body(), inner, true);
        statements(loop.otherwise(), own.inner(), true);
      }
    }
  }

  private void expression(Expression expression, Variables<Boolean> own, boolean guarded) {
    if (expression instanceof Expression.Lookup lookup && own.get(lookup.root()) == null) {
      found.add(new Reference(lookup.path(), guarded));
    } else if (expression instanceof Expression.Bracketed bracketed) {
      expression(bracketed.inside(), own, guarded);
    } else if (expression instanceof Expression.Apply apply) {
      boolean guards = guarded || Builtins.guards(apply.builtin());
      apply.operands().forEach(operand -> expression(operand, own, guards));
    } else if (expression instanceof Expression.Either either) {
      expression(either.left(), own, guarded);
      expression(either.right(), own, true);
    } else if (expression instanceof Expression.Conditional conditional) {
      expression(conditional.then(), own, true);
      expression(conditional.condition(), own, guarded);
      expression(conditional.otherwise(), own, true);
    }
  }
}

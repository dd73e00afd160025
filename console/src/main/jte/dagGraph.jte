@import dev.belfry.console.pages.DagPages
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.GraphLayout
@import java.util.Optional
@param Frame frame
@param DagPages.Heading heading
@param Optional<GraphLayout> graph
@template.part.dagLayout(frame = frame, heading = heading, body = @`
  <section class="card">
    @if(graph.isPresent())
      @template.part.graph(graph = graph.get())
    @else
      @template.part.empty(title = "Too large to draw", hint = @`The graph is drawn for up to ${GraphLayout.MAX_TASKS} tasks. The grid and each run list them all.`)
    @endif
  </section>
`)

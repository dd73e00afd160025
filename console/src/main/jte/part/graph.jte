@import dev.belfry.console.pages.GraphLayout
@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.RunInfo
@import dev.belfry.console.query.TaskQueries.Miss
@import java.util.List
@import java.util.Map
@param GraphLayout graph
@param RunInfo run = null
@param Map<String, String> states = java.util.Map.of()
@param Map<String, List<Miss>> misses = java.util.Map.of()
<div class="scroll" tabindex="0" role="group" aria-label="The graph of tasks">
  <svg class="graph" width="${graph.width()}" height="${graph.height()}">
    <marker id="arrow" markerWidth="6" markerHeight="6" refX="6" refY="3" orient="auto"><path d="M0 0L6 3L0 6z"/></marker>
    @for(String edge : graph.edges())<path class="edge" d="${edge}" marker-end="url(#arrow)"/>@endfor
    @for(GraphLayout.Box box : graph.boxes())
      !{String state = states.getOrDefault(box.taskId(), "pending"); int left = run == null ? 14 : 38;}
      <a class="${state}" data-key="${box.taskId()}" href="${run == null ? null : Links.task(run.dagId(), run.runId(), box.taskId())}" transform="translate(${box.x()} ${box.y()})">
        <title>${box.taskId()}</title>
        <rect class="box" width="${box.width()}" height="${box.height()}" rx="8"/>
        @if(run != null)
          <rect class="bar" x="11" y="15" width="18" height="18" rx="4"/>
          <text class="glyph" x="20" y="28" aria-hidden="true">${Show.glyph(state)}</text>
        @endif
        <foreignObject x="${left}" y="6" width="${box.width() - left - 6}" height="20"><p>${box.label()}</p></foreignObject>
        <text class="minor" x="${left}" y="37">${run == null ? box.note() : Show.words(state)}</text>
        @if(misses.containsKey(box.taskId()))
          <g class="late"><title>It missed a limit of its own</title><circle class="bar" cx="${box.width() - 3}" cy="3" r="8"/><text class="glyph" x="${box.width() - 3}" y="7">!</text></g>
        @endif
      </a>
    @endfor
  </svg>
</div>

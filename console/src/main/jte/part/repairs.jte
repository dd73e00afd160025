@import dev.belfry.console.pages.Deed
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Links
@import dev.belfry.console.query.RunInfo
@import java.util.List
@param Frame frame
@param RunInfo run
@param String task = ""
@if(frame.visitor().mayChange())
  <div class="row">
    @for(Deed deed : run.hasEnded() || !task.isEmpty() ? List.of(Deed.CLEAR, Deed.MARK_SUCCESS, Deed.MARK_FAILED) : List.of(Deed.CLEAR, Deed.MARK_SUCCESS, Deed.MARK_FAILED, Deed.CANCEL))
      <a class="button" data-key="${deed.name()}" href="${Links.to(deed.path(), "dag", run.dagId(), "run", run.runId(), "task", task, "back", frame.path())}">${deed.label}…</a>
    @endfor
  </div>
@endif

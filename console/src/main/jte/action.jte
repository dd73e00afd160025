@import dev.belfry.commands.CommandResult
@import dev.belfry.commands.Verdict
@import dev.belfry.console.pages.Deed
@import dev.belfry.console.pages.Form
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Input
@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Show
@import dev.belfry.schemas.CommandClient
@import java.util.List
@param Frame frame
@param Form form
@param List<CommandResult> preview
@param String problem
@param String zone
@param String subject
!{Deed deed = form.deed(); boolean possible = preview.stream().anyMatch(result -> result.getDryRun() && result.getVerdict() == Verdict.APPLIED);}
@template.part.layout(frame = frame, title = deed.label, live = false, body = @`
  <form class="narrow" method="post" action="${deed.path()}">
    <header>
      <a href="${form.back()}">${form.dagId()} ${form.fixed().getOrDefault("run", "")}</a>
      <h1>${deed.label} ${subject}</h1>
    </header>
    <input type="hidden" name="csrf" value="${frame.visitor().csrf()}">
    @for(var field : form.fixed().entrySet())<input type="hidden" name="${field.getKey()}" value="${field.getValue()}">@endfor
    @template.part.problem(problem)
    @if(!form.inputs().isEmpty())
      <div class="card padded form">
        @for(Input input : form.inputs())
          <label>
            ${input.label()}
            @if(!input.choices().isEmpty())
              <select name="${input.name()}">@for(String choice : input.choices())<option selected="${choice.equals(form.valueOf(input))}">${choice}</option>@endfor</select>
            @elseif(input.takesLines())
              <%-- A browser drops the first line break of a text area. --%>
              <textarea name="${input.name()}" rows="${Math.max(1, Math.min(10, form.valueOf(input).lines().count()))}" autocomplete="off" spellcheck="false">${"\n" + form.valueOf(input)}</textarea>
            @else
              <input name="${input.name()}" value="${form.valueOf(input)}" autocomplete="off">
            @endif
            @if(!input.hint().isEmpty())<small>${input.hint()}</small>@endif
          </label>
        @endfor
        <%-- It comes before Confirm, so it is what Enter presses. --%>
        <div class="row"><button class="${possible ? "" : "primary"}" name="preview" value="yes" formaction="${deed.path()}#preview">Preview</button></div>
      </div>
    @endif
    @if(!preview.isEmpty())
      !{CommandResult first = preview.get(0); boolean refused = first.getVerdict() == Verdict.REFUSED; boolean done = !possible && !refused && !first.getDryRun();}
      <section id="preview" class="note ${possible ? "running" : refused ? "failed" : done ? "success" : "queued"}">
        <h2>${possible ? "Nothing has changed yet" : refused ? "The scheduler refuses this" : done ? "This has been done already" : "This would change nothing"}</h2>
        @for(CommandResult result : preview)
          !{boolean open = result.getDryRun() && result.getVerdict() == Verdict.APPLIED;}
          <p>${open ? "Confirming " : possible && !result.getDryRun() ? "Done already: " : ""}${Show.inZone(result.getMessage(), zone)}.</p>
          @if(open)<input type="hidden" name="plan.${result.getDagId()}" value="${result.getPlan()}">@endif
          @if(deed.listsDetails() && !result.getDetails().isEmpty())
            <ul>@for(String detail : result.getDetails())<li>${deed == Deed.BACKFILL ? Show.inZone(detail, zone) : detail}</li>@endfor</ul>
            @if(result.getDetails().size() == CommandClient.MOST_DETAILS)<p class="soft">Only the first ${Show.number(CommandClient.MOST_DETAILS)} are listed.</p>@endif
          @endif
        @endfor
        <p class="edited">You have changed the form since this preview.</p>
        <div class="row">
          @if(possible)<button class="primary" name="confirm" value="yes">Confirm</button>@endif
          @if(!possible && first.getRunId() != null)<a class="button" href="${Links.run(first.getDagId(), first.getRunId())}">See the run</a>@endif
          @if(done)<a class="button" href="${form.address(null, false)}">Start anew</a>@endif
          <a class="button" href="${form.back()}">Go back</a>
        </div>
      </section>
    @elseif(form.inputs().isEmpty())
      <div class="row"><button name="preview" value="yes">Preview again</button><a class="button" href="${form.back()}">Go back</a></div>
    @endif
  </form>
`)

@import dev.belfry.console.pages.Deed
@import dev.belfry.console.pages.Form
@import dev.belfry.console.pages.Frame
@import dev.belfry.console.pages.Input
@import dev.belfry.console.pages.Links
@import dev.belfry.console.pages.Preview
@import dev.belfry.console.pages.Show
@import dev.belfry.console.query.RunInfo
@import dev.belfry.client.CommandClient
@import java.util.Optional
@param Frame frame
@param Form form
@param Optional<Preview> preview
@param String problem
@param Optional<RunInfo> run
@param String subject
!{Deed deed = form.deed(); boolean possible = preview.isPresent() && !preview.get().plans().isEmpty();}
@template.part.layout(frame = frame, title = deed.label, live = false, body = @`
  <form class="narrow" method="post" action="${deed.path()}">
    <header>
      <a href="${form.back()}">${form.dagId()} ${form.fixed().getOrDefault("run", "")}</a>
      <h1>${deed.label} ${subject}</h1>
      @if(run.isPresent())<p id="standing" class="soft">The run is now @template.part.runBadges(run.get())</p>@endif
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
        <div class="row"><button class="${possible ? "" : "primary"}" name="preview" value="yes">Preview</button></div>
      </div>
    @endif
    @if(preview.isPresent())
      !{Preview shown = preview.get();}
      <section id="preview" class="note ${shown.outlook().tone}">
        <h2>${shown.outlook().heading}</h2>
        <p>${shown.sentence()}.</p>
        @for(var plan : shown.plans().entrySet())<input type="hidden" name="plan.${plan.getKey()}" value="${plan.getValue()}">@endfor
        @if(!shown.details().isEmpty())<ul>@for(String detail : shown.details())<li>${detail}</li>@endfor</ul>@endif
        @if(shown.details().size() == CommandClient.MAX_DETAILS)<p class="soft">No more than ${Show.number(CommandClient.MAX_DETAILS)} are listed.</p>@endif
        <p class="edited">You have changed the form since this preview.</p>
        <div class="row">
          @if(possible)<button class="primary" name="confirm" value="yes">Confirm</button>@endif
          @if(!possible && shown.runId() != null)<a class="button" href="${Links.run(form.dagId(), shown.runId())}">See the run</a>@endif
          @if(shown.outlook() == Preview.Outlook.DONE)<a class="button" href="${form.address(null, false)}">Start anew</a>@endif
          <a class="button" href="${form.back()}">Go back</a>
        </div>
      </section>
    @elseif(form.inputs().isEmpty())
      <div class="row"><button name="preview" value="yes">Preview again</button><a class="button" href="${form.back()}">Go back</a></div>
    @endif
  </form>
`)

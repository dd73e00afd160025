@import dev.belfry.console.pages.Frame
@param Frame frame
@param String message
@param Boolean mayPass
@template.part.layout(frame = frame, title = "Cannot show this", live = mayPass, body = @`
  <section class="card" id="failure">
    @template.part.empty(title = "Cannot show this", hint = @`<span role="alert">${message}.</span><br>@if(message.startsWith("there is no run"))If it was only just created, it will appear in a moment. @elseif(mayPass)This page keeps trying. @endif<a href="/">Go to the home page</a>`)
  </section>
`)

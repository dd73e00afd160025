@param String problem
@if(!problem.isEmpty())<p class="note failed" data-key="problem" role="alert">${problem}</p>@endif

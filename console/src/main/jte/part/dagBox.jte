@import dev.belfry.console.pages.Frame
@param Frame frame
<input type="search" name="dag" value="${frame.param("dag")}" placeholder="A DAG's id, or part of it" aria-label="A DAG's id, or part of it">

// An API's reference page. Deep links are off, since each would be a link inside a button.

const page = document.getElementById("swagger-ui");
SwaggerUIBundle({ domNode: page, url: page.dataset.schema, deepLinking: false });

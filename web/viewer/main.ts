document.body.append("sinew");

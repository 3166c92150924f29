# Fills in texts with GDScript's `%`. test_formatters.py describes the files.
extends SceneTree

func _init():
	var questions = File.new()
	var answers = File.new()
	questions.open("questions.txt", File.READ)
	answers.open("answers.txt", File.WRITE)
	for line in questions.get_as_text().split("\n", false):
		var cells = Array(line.split("\t"))
		var text = cells.pop_front()
		var values = []
		for cell in cells:
			values.append(cell if cell.begins_with("Q") else str2var(cell))
		# In an expression the operator is the same, but its failure does not end this script.
		var expression = Expression.new()
		expression.parse("text % values", ["text", "values"])
		var shown = expression.execute([text, values], null, false)
		answers.store_line("!" if expression.has_execute_failed() else "=" + shown)
	answers.close()
	quit()

"""An assignment's questions outside a notebook: quizzes and paper exams."""

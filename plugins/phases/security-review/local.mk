if PHASE_SECURITY_REVIEW
phase_LTLIBRARIES += plugins/phases/security-review/security-review.la
endif
plugins_phases_security_review_security_review_la_SOURCES = \
	plugins/phases/security-review/security_review.c
embedded += plugins/phases/security-review/prompt.md

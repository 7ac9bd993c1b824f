stack_LTLIBRARIES += plugins/stacks/ruby/ruby.la
embedded += plugins/stacks/ruby/hook.rb
plugins_stacks_ruby_ruby_la_SOURCES = \
	plugins/stacks/ruby/commands.c \
	plugins/stacks/ruby/ruby.c \
	plugins/stacks/ruby/ruby.h

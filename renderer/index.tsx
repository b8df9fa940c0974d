document.title = 'Queuescope';

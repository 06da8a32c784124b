import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './ui/theme.css';
import './ui/controls.css';
import './ui/workspace.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app/App';
import { FEATURES } from './app/features';
import { queryClient } from './platform/client';
import { FeaturesContext } from './platform/features';
import { followAddress } from './platform/route';

followAddress();
createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <FeaturesContext value={FEATURES}>
        <App />
      </FeaturesContext>
    </QueryClientProvider>
  </StrictMode>,
);
